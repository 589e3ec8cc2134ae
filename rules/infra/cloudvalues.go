package infra

const (
	world  = "0.0.0.0/0 ::/0"
	oldTLS = "1.0 1.1 TLS1_0 TLS1_1 TLS_1_0 TLS_1_1 TLSEnforcementDisabled"
)

// dangerousValue is a row of the table below.
type dangerousValue struct {
	*check
	// resources are patterns for their types, attributes are paths with dots, and values are words. Spaces part each.
	// The type "module" stands for the terraform-aws-modules, whose inputs are named as the resources' attributes are.
	resources, attributes, values string
	// instead is the safe value, if there is just one.
	instead string
}

var dangerousValues = []dangerousValue{
	{&publicStorage, "aws_s3_* module", "acl", "public-read public-read-write authenticated-read website", `"private"`},
	{&publicStorage, "azurerm_storage_container", "container_access_type", "blob container", `"private"`},
	{&publicStorage, "azurerm_storage_account", "allow_blob_public_access allow_nested_items_to_be_public", "true",
		"false"},
	{&publicStorage, "azurerm_storage_account*", "network_rules.ip_rules ip_rules", world, ""},
	{&publicStorage, "google_storage_*", "predefined_acl", "publicRead publicReadWrite authenticatedRead", `"private"`},

	{&publicDatabase, "aws_* module", "publicly_accessible", "true", "false"},
	{&publicDatabase, "aws_db_snapshot* aws_*_cluster_snapshot*", "shared_accounts", "all", ""},
	{&publicDatabase, "aws_ami_launch_permission", "group", "all", ""},
	{&publicDatabase, "aws_msk_cluster", "broker_node_group_info.connectivity_info.public_access.type",
		"SERVICE_PROVIDED_EIPS", `"DISABLED"`},
	{&publicDatabase, "google_sql_database_instance", "settings.ip_configuration.authorized_networks.value", world, ""},
	{&publicDatabase, "google_alloydb_instance", "network_config.authorized_external_networks.cidr_range", world, ""},
	{&publicDatabase, "azurerm_*sql_server azurerm_mariadb_server", "public_network_access_enabled", "true", "false"},
	{&publicDatabase, "azurerm_mssql_managed_instance", "public_data_endpoint_enabled", "true", "false"},
	{&publicDatabase, "azurerm_cosmosdb_account", "ip_range_filter", world, ""},

	{&adminPolicy, "aws_*_attachment*", "policy_arn managed_policy_arn", "arn:aws:iam::aws:policy/AdministratorAccess",
		""},
	{&adminPolicy, "aws_iam_role", "managed_policy_arns", "arn:aws:iam::aws:policy/AdministratorAccess", ""},
	{&adminPolicy, "google_project_iam_* google_folder_iam_* google_organization_iam_*", "role", "roles/owner", ""},
	{&adminPolicy, "azurerm_role_definition", "permissions.actions", "*", ""},

	{&encryptionOff, "aws_* module", "storage_encrypted encrypted at_rest_encryption_enabled", "false", "true"},
	{&encryptionOff, "aws_*", "root_block_device.encrypted ebs_block_device.encrypted", "false", "true"},
	{&encryptionOff, "aws_launch_template", "block_device_mappings.ebs.encrypted", "false", "true"},
	{&encryptionOff, "aws_ebs_encryption_by_default", "enabled", "false", "true"},
	{&encryptionOff, "aws_*search_domain", "encrypt_at_rest.enabled", "false", "true"},
	{&encryptionOff, "aws_dax_cluster", "server_side_encryption.enabled", "false", "true"},
	{&encryptionOff, "aws_kinesis_stream", "encryption_type", "NONE", `"KMS"`},
	{&encryptionOff, "aws_sqs_queue", "sqs_managed_sse_enabled", "false", "true"},
	{&encryptionOff, "aws_workspaces_workspace", "root_volume_encryption_enabled user_volume_encryption_enabled",
		"false", "true"},
	{&encryptionOff, "aws_api_gateway_method_settings", "settings.cache_data_encrypted", "false", "true"},
	{&encryptionOff, "aws_codebuild_project", "artifacts.encryption_disabled", "true", "false"},
	{&encryptionOff, "aws_glue_data_catalog_*", "*.encryption_at_rest.catalog_encryption_mode", "DISABLED",
		`"SSE-KMS"`},
	{&encryptionOff, "azurerm_managed_disk", "encryption_settings.enabled", "false", "true"},
	{&encryptionOff, "azurerm_data_lake_store", "encryption_state", "Disabled", `"Enabled"`},
	{&encryptionOff, "azurerm_mssql_database", "transparent_data_encryption_enabled", "false", "true"},
	{&encryptionOff, "azurerm_kusto_cluster", "disk_encryption_enabled enable_disk_encryption", "false", "true"},
	{&encryptionOff, "google_container_cluster", "database_encryption.state", "DECRYPTED", `"ENCRYPTED"`},

	{&tlsOff, "aws_*search_domain", "domain_endpoint_options.enforce_https node_to_node_encryption.enabled", "false",
		"true"},
	{&tlsOff, "aws_cloudsearch_domain", "endpoint_options.enforce_https", "false", "true"},
	{&tlsOff, "aws_*search_domain", "*.tls_security_policy", "Policy-Min-TLS-1-0-2019-07", ""},
	{&tlsOff, "aws_elasticache_* module", "transit_encryption_enabled", "false", "true"},
	{&tlsOff, "aws_memorydb_cluster aws_db_proxy", "tls_enabled require_tls", "false", "true"},
	{&tlsOff, "aws_cloudfront_distribution", "*.viewer_protocol_policy", "allow-all", `"redirect-to-https"`},
	{&tlsOff, "aws_cloudfront_distribution", "viewer_certificate.minimum_protocol_version",
		"SSLv3 TLSv1_2016 TLSv1.1_2016", ""},
	{&tlsOff, "aws_*lb_listener", "ssl_policy", "ELBSecurityPolicy-2015-05 ELBSecurityPolicy-TLS-1-0-2015-04", ""},
	{&tlsOff, "aws_api_gateway_domain_name", "security_policy", "TLS_1_0", `"TLS_1_2"`},
	{&tlsOff, "aws_msk_cluster", "encryption_info.encryption_in_transit.client_broker", "PLAINTEXT TLS_PLAINTEXT",
		`"TLS"`},
	{&tlsOff, "aws_msk_cluster", "encryption_info.encryption_in_transit.in_cluster", "false", "true"},
	{&tlsOff, "aws_ecs_task_definition", "volume.efs_volume_configuration.transit_encryption", "DISABLED", `"ENABLED"`},
	{&tlsOff, "aws_dms_endpoint", "ssl_mode", "none", `"require"`},
	{&tlsOff, "aws_dax_cluster", "cluster_endpoint_encryption_type", "NONE", `"TLS"`},
	{&tlsOff, "azurerm_*", "enable_https_traffic_only https_traffic_only_enabled https_only ssl_enforcement_enabled",
		"false", "true"},
	{&tlsOff, "azurerm_*", "ssl_enforcement", "Disabled", `"Enabled"`},
	{&tlsOff, "azurerm_redis_cache", "enable_non_ssl_port non_ssl_port_enabled", "true", "false"},
	{&tlsOff, "azurerm_*", "min_tls_version minimum_tls_version ssl_minimal_tls_version_enforced", oldTLS, ""},
	{&tlsOff, "azurerm_*", "site_config.min_tls_version site_config.minimum_tls_version", oldTLS, ""},
	{&tlsOff, "azurerm_*", "site_config.ftps_state", "AllAllowed", `"FtpsOnly"`},
	{&tlsOff, "google_sql_database_instance", "settings.ip_configuration.require_ssl", "false", "true"},
	{&tlsOff, "google_sql_database_instance", "settings.ip_configuration.ssl_mode", "ALLOW_UNENCRYPTED_AND_ENCRYPTED",
		`"ENCRYPTED_ONLY"`},
	{&tlsOff, "google_compute_*ssl_policy", "min_tls_version", oldTLS, `"TLS_1_2"`},
	{&tlsOff, "google_redis_instance", "transit_encryption_mode", "DISABLED", `"SERVER_AUTHENTICATION"`},

	{&imdsV1, "aws_* module", "metadata_options.http_tokens http_tokens", "optional", `"required"`},
	{&imdsV1, "aws_sagemaker_notebook_instance", "*.minimum_instance_metadata_service_version", "1", `"2"`},
	{&imdsV1, "google_container_*", "node_config.metadata.disable-legacy-endpoints", "false", "true"},

	{&openCluster, "aws_eks_cluster", "vpc_config.public_access_cidrs", world, ""},
	{&openCluster, "module", "cluster_endpoint_public_access_cidrs endpoint_public_access_cidrs", world, ""},
	{&openCluster, "azurerm_kubernetes_cluster", "role_based_access_control_enabled role_based_access_control.enabled",
		"false", "true"},
	{&openCluster, "azurerm_kubernetes_cluster",
		"api_server_authorized_ip_ranges api_server_access_profile.authorized_ip_ranges", world, ""},
	{&openCluster, "google_container_cluster", "enable_legacy_abac", "true", "false"},
	{&openCluster, "google_container_cluster", "master_auth.client_certificate_config.issue_client_certificate", "true",
		"false"},
	{&openCluster, "google_container_cluster", "master_authorized_networks_config.cidr_blocks.cidr_block", world, ""},

	{&protectionRemoved, "aws_s3_* module",
		"block_public_acls block_public_policy ignore_public_acls restrict_public_buckets", "false", "true"},
}

// moots holds, for an attribute of the table, the sibling and its values with which the attribute means nothing.
var moots = [][3]string{
	{"http_tokens", "http_endpoint", "disabled"},
	{"public_access_cidrs", "endpoint_public_access", "false"},
	{"endpoint_public_access_cidrs", "endpoint_public_access", "false"},
	{"cluster_endpoint_public_access_cidrs", "cluster_endpoint_public_access", "false"},
	{"require_ssl", "ssl_mode", "ENCRYPTED_ONLY TRUSTED_CLIENT_CERTIFICATE_REQUIRED"},
	{"ssl_mode", "engine_name", "s3 kinesis kafka dynamodb neptune redshift azuredb opensearch elasticsearch redis"},
	{"cache_data_encrypted", "caching_enabled", "false"},
	{"min_tls_version", "profile", "RESTRICTED"},
}

// protection is a setting that a resource should not lose. A row of dangerousValues reports some when they are
// switched off, so here those count only when they vanish.
type protection struct {
	attribute, value string
	onlyAbsent       bool
}

var protections = []protection{
	{"deletion_protection", "true", false},
	{"deletion_protection_enabled", "true", false},
	{"settings.deletion_protection_enabled", "true", false},
	{"enable_deletion_protection", "true", false},
	{"delete_protection", "true", false},
	{"disable_api_termination", "true", false},
	{"lifecycle.prevent_destroy", "true", false},
	{"purge_protection_enabled", "true", false},
	{"public_access_prevention", "enforced", false},
	{"allow_nested_items_to_be_public", "false", true},
	{"block_public_acls", "true", true},
	{"block_public_policy", "true", true},
	{"ignore_public_acls", "true", true},
	{"restrict_public_buckets", "true", true},
	{"storage_encrypted", "true", true},
	{"encrypted", "true", true},
	{"metadata_options.http_tokens", "required", true},
}
