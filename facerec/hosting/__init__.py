"""Who may open what, visitors' temporary data, and long jobs."""
