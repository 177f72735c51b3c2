"""Draw the app with Streamlit and Plotly."""

import os

# Read when NumPy loads. Its threads would else spin after each product, as the browser draws.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
