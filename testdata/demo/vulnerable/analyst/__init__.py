"""An agent that answers questions about data by writing and running Python."""
