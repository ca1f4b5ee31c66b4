"""What a staff should notice, each with the records that it rests on."""
