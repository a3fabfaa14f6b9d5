"""The resident service, the clients that reach it, and the scheduler that runs every background job."""
