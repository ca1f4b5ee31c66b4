"""The link to Palantir Foundry. Its SDK is imported only once one is set up."""
