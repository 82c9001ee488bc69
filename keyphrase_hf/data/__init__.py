"""Users' files as documents, and the dataset builders."""
