"""How a trained model goes on learning from corrections."""
