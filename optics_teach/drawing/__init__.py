"""Pictures as plain data, the parts they are made of, and the painters that show them."""
