"""What every tracker is made of."""
