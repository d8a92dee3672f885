"""Notes, questions and answers, as records with a code and named values.

`message` defines the records and is the only module that turns them into text. `notes` limits the length of a list of
them. Every other module is a catalogue of templates for one area.
"""
