"""`pokerlab reproduce`: the claims of both papers, tested and written up as one page."""
