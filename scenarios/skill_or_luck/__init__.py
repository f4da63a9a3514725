"""Measures skill: forecasts, the skill index, real results, and questions about seasons."""
