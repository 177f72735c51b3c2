"""Streamlit widgets, state and caching, and Plotly figures."""
