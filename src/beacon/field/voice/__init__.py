"""Speech to text. The text then goes the way of any other message."""
