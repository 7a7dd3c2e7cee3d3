"""Who gets to play whom: the queue, rematches, invitations, join codes and blocks."""
