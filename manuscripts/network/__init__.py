"""Asking other people's servers: safely, politely and with bounded patience."""
