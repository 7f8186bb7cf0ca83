"""HTTP: one service, and a thin file for each protocol that it speaks."""
