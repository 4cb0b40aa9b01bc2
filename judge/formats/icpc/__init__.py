"""The ICPC problem package, also called the Kattis format: legacy, 2025-09, and the drafts between."""
