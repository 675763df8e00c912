"""`certify`: a reviewer checks some labels, and a certificate says how many of all agree with them."""
