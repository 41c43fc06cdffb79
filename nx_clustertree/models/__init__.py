"""What each model is: its parameters, their checks and their record on a graph."""
