"""Who is likely to win, how well that is foretold, and fair tables from it. See docs/forecast.md."""
