"""What is done in each state. Every step can be cut short at any point and run again."""
