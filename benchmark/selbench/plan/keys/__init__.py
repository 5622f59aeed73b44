"""What decides a result: the code and state that are loaded, and what a fold reads as it runs."""
