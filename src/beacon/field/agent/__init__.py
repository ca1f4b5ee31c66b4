"""The engines that read a message, the checks on what a model says, the queue and the trace."""
