"""Loopback stand-ins shared by the tests."""
