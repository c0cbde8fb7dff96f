"""What the bot sees and plans, shown to a person."""
