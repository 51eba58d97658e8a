"""Grade a class: read the submissions, run them confined, record the results, and report."""
