"""Text, and maths as a book prints it, painted with a plain QPainter."""
