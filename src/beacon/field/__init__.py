"""The field app: free-form reports in, checked records out."""
