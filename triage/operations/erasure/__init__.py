"""Erases one requester, or finished tickets after a time, with every trace of their text."""
