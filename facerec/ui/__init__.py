"""Streamlit widgets, state and caching, and Plotly figures."""

import os

# Read when NumPy loads. Its threads would else spin after each product, as the browser draws.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
