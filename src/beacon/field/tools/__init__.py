"""The only way to create or change a record, for reader, model, form and import alike."""
