"""What a config may say. Studies, data, budgets and users all write this one language."""
