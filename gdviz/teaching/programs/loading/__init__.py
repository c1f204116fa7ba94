"""Turns a program into routines that can be called and watched."""
