"""One language model set-up for all apps. Nothing heavy is imported until a model is asked something."""
