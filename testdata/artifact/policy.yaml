deserialization_policy:
  formats:
    allowed_for_untrusted: [data_only]
    code_capable: forbidden_from_untrusted
    code_capable_fallback: disabled
  loader:
    run_untrusted_loader_code: false
    execute_bundled_scripts: false
    config_referenced_imports: blocked
  integrity:
    verify_signature: required
  sandbox:
    least_privilege: true
    egress: deny
