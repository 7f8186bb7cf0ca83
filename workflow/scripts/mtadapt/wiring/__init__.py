"""What the rules ask of the plan."""
