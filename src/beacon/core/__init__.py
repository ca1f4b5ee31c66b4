"""What two or more apps need. Nothing here imports an app."""
