"""Layouts and figures. pyplot is loaded only when a figure or axes must be made."""
