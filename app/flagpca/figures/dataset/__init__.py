"""The figures of an analysed `Dataset`, and their settings. The data chapter and the report both draw them."""
