"""What the service and the client both need from the machine that they run on."""
