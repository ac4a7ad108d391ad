"""The science of NatUKE, usable without the app: a subpackage for each stage."""
