"""What is fitted before a model: scaling, imputers and word vectors."""
