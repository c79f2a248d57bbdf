"""The abstract kinds of number, for `isinstance`."""
from abc import ABC


class Number(ABC):
    _included_ = ("bool", "int", "float", "complex")


class Complex(Number):
    _included_ = ("bool", "int", "float", "complex")


class Real(Complex):
    _included_ = ("bool", "int", "float")


class Rational(Real):
    _included_ = ("bool", "int")


class Integral(Rational):
    _included_ = ("bool", "int")
