package infra

var cloudChecks = []*check{
	&openPort, &publicStorage, &publicDatabase, &adminPolicy, &anyPrincipal, &oidcTrust, &encryptionOff, &tlsOff,
	&imdsV1, &openCluster, &protectionRemoved,
}

var (
	openPort = check{
		name: "open-port", cwe: 284,
		others: "CKV_AWS_24 CKV_AWS_25 CKV_AWS_277 CKV_AWS_229 CKV_AWS_230 CKV_AWS_231 CKV_AWS_232 " +
			"CKV_AZURE_9 CKV_AZURE_10 CKV_GCP_2 CKV_GCP_3 CKV_GCP_75 CKV_GCP_77 CKV_GCP_88 CKV2_GCP_12 " +
			"AVD-AWS-0107 AWS-0107 aws-ec2-no-public-ingress-sgr aws-vpc-no-public-ingress-sgr " +
			"AVD-AWS-0105 AWS-0105 aws-ec2-no-public-ingress-acl aws-vpc-no-public-ingress-acl " +
			"AVD-AZU-0047 AZU-0047 azure-network-no-public-ingress AVD-AZU-0048 AZU-0048 " +
			"azure-network-disable-rdp-from-internet AVD-AZU-0050 AZU-0050 azure-network-ssh-blocked-from-internet " +
			"AVD-GCP-0027 GCP-0027 google-compute-no-public-ingress",
		summary: "A port for administration or a database is open to the world",
		example: example{"main.tf", `
resource "aws_vpc_security_group_ingress_rule" "main" {
  cidr_ipv4 = "0.0.0.0/0"
  from_port = 22
  to_port   = 22
}`},
		why: "Scanners find such a port quickly. Web ports are not reported, nor are ranges that include no such " +
			"port.",
		remedy: "allow only your own addresses, or go through a bastion or the cloud's own tunnel",
	}
	publicStorage = check{
		name: "public-storage", cwe: 732, blocks: true,
		others: "CKV_AWS_20 CKV_AWS_57 CKV2_AWS_43 CKV_AZURE_34 CKV_GCP_28 CKV_GCP_15 CKV_GCP_100 CKV_GCP_101 " +
			"AVD-AWS-0092 AWS-0092 aws-s3-no-public-access-with-acl AVD-AZU-0007 AZU-0007 " +
			"azure-storage-no-public-access " +
			"AVD-GCP-0001 GCP-0001 google-storage-no-public-access AVD-GCP-0046 GCP-0046 " +
			"google-bigquery-no-public-access",
		summary: "A bucket, container or data set is open to everyone",
		example: example{"main.tf", `
resource "aws_s3_bucket_acl" "main" {
  acl = "public-read-write"
}`},
		why: "\"Authenticated users\" means anyone with an account at that cloud, so it counts too. It is an " +
			"error if they may write, and otherwise a warning.",
		remedy: "keep it private, and serve public files through a CDN or signed addresses",
	}
	publicDatabase = check{
		name: "public-database", cwe: 668,
		others: "CKV_AWS_17 CKV_AWS_69 CKV_AWS_87 CKV_AWS_89 CKV_AWS_102 CKV_AWS_291 CKV_AWS_302 CKV_GCP_11 " +
			"CKV_AZURE_11 " +
			"CKV_AZURE_48 CKV_AZURE_53 CKV_AZURE_68 CKV_AZURE_89 CKV_AZURE_101 CKV_AZURE_113 " +
			"AVD-AWS-0180 AWS-0180 aws-rds-no-public-db-access AVD-AWS-0072 AWS-0072 aws-mq-no-public-access " +
			"AVD-GCP-0017 GCP-0017 google-sql-no-public-access AVD-AZU-0022 AZU-0022 azure-database-no-public-access " +
			"AVD-AZU-0029 AZU-0029 azure-database-no-public-firewall-access",
		summary: "A database, broker or snapshot is reachable from the internet",
		example: example{"main.tf", `
resource "aws_db_instance" "main" {
  publicly_accessible = true
}`},
		why:    "Only a password then protects the data, and a public snapshot has none.",
		remedy: "keep it on a private network",
	}
	adminPolicy = check{
		name: "admin-policy", cwe: 269,
		others: "CKV_AWS_1 CKV_AWS_49 CKV_AWS_62 CKV_AWS_63 CKV_AWS_274 CKV2_AWS_40 CKV_AZURE_39 CKV_GCP_49 " +
			"CKV_GCP_117 " +
			"AVD-AWS-0057 AWS-0057 aws-iam-no-policy-wildcards AVD-AZU-0030 AZU-0030 " +
			"azure-authorization-limit-role-actions AVD-GCP-0007 GCP-0007 google-iam-no-privileged-service-accounts",
		summary: "A policy allows every action on every resource",
		example: example{"main.tf", `
resource "aws_iam_policy" "main" {
  policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "*", Resource = "*" }] })
}`},
		why:    "Whoever takes over a user or a role with this policy controls the whole account.",
		remedy: "list the actions and resources that are needed",
	}
	anyPrincipal = check{
		name: "any-principal", cwe: 284, blocks: true,
		others: "CKV_AWS_32 CKV_AWS_33 CKV_AWS_60 CKV_AWS_70 CKV_AWS_167 CKV_AWS_168 CKV_AWS_169 CKV_AWS_283 " +
			"CKV_AWS_301 " +
			"CKV_AWS_387 CKV_GCP_98 CKV_GCP_99 CKV_GCP_102 CKV_GCP_107 CKV_GCP_112 CKV_GCP_113 CKV2_GCP_6 CKV2_GCP_8 " +
			"AVD-AWS-0032 AWS-0032 aws-ecr-no-public-access",
		summary: "A policy lets anyone in, without a condition",
		example: example{"main.tf", `
resource "aws_sqs_queue_policy" "main" {
  policy = jsonencode({ Statement = [{ Effect = "Allow", Principal = "*", Action = "sqs:*" }] })
}`},
		why: "Any account at that cloud can use the resource. It is an error if they may write or assume a role, " +
			"and otherwise a warning. Letting anyone invoke a Cloud Run service or a Cloud Function is only a note, " +
			"because that is how those serve the web.",
		remedy: "name the accounts or services, or add a condition on the caller",
	}
	oidcTrust = check{
		name: "oidc-trust", cwe: 287, others: "CKV_AWS_358 CKV_AWS_393 CKV_AZURE_249 CKV_GCP_118 CKV_GCP_125",
		summary: "A cloud role trusts every repository on a forge",
		example: example{"main.tf", `
resource "google_iam_workload_identity_pool_provider" "main" {
  oidc { issuer_uri = "https://gitlab.com" }
}`},
		why: "GitHub and GitLab sign tokens for all their users. Without a condition on the token's subject, a " +
			"stranger's pipeline gets the same access as yours.",
		remedy: "restrict the token's subject to your organisation and repository",
	}
	encryptionOff = check{
		name: "encryption-off", cwe: 311,
		others: "CKV_AWS_3 CKV_AWS_5 CKV_AWS_8 CKV_AWS_16 CKV_AWS_29 CKV_AWS_42 CKV_AWS_43 CKV_AWS_44 CKV_AWS_47 " +
			"CKV_AWS_64 " +
			"CKV_AWS_74 CKV_AWS_96 CKV_AWS_106 CKV_AWS_155 CKV_AWS_156 CKV_AWS_27 CKV_AZURE_2 " +
			"AVD-AWS-0026 AWS-0026 aws-ec2-enable-volume-encryption AVD-AWS-0131 AWS-0131 " +
			"aws-ec2-enable-at-rest-encryption " +
			"AVD-AWS-0037 AWS-0037 aws-efs-enable-at-rest-encryption AVD-AWS-0080 AWS-0080 " +
			"aws-rds-encrypt-instance-storage-data AVD-AWS-0079 AWS-0079 aws-rds-encrypt-cluster-storage-data",
		summary: "Encryption at rest is switched off",
		example: example{"main.tf", `
resource "aws_db_instance" "main" {
  storage_encrypted = false
}`},
		why: "Disks, backups and snapshots then hold the data in the clear, and it can rarely be switched on " +
			"later.",
		remedy: "switch it on",
	}
	tlsOff = check{
		name: "tls-off", cwe: 319,
		others: "CKV_AWS_2 CKV_AWS_6 CKV_AWS_30 CKV_AWS_34 CKV_AWS_81 CKV_AWS_83 CKV_AWS_90 CKV_AWS_97 CKV_AWS_103 " +
			"CKV_AWS_105 CKV_AWS_174 CKV_AWS_202 CKV_AWS_220 CKV_AWS_228 CKV_AWS_239 CKV_AZURE_3 CKV_AZURE_14 " +
			"CKV_AZURE_15 " +
			"CKV_AZURE_28 CKV_AZURE_29 CKV_AZURE_44 CKV_AZURE_47 CKV_AZURE_52 CKV_AZURE_54 CKV_AZURE_70 CKV_AZURE_91 " +
			"CKV_AZURE_145 CKV_AZURE_147 CKV_AZURE_148 CKV_GCP_4 CKV_GCP_6 AVD-AWS-0046 AWS-0046 " +
			"aws-elastic-search-enforce-https AVD-AWS-0012 AWS-0012 aws-cloudfront-enforce-https AVD-AZU-0008 " +
			"AZU-0008 " +
			"azure-storage-enforce-https AVD-AZU-0020 AZU-0020 azure-database-enable-ssl-enforcement " +
			"AVD-GCP-0015 GCP-0015 google-sql-encrypt-in-transit-data",
		summary: "A service is told to accept connections without TLS, or with a broken version",
		example: example{"main.tf", `
resource "azurerm_storage_account" "main" {
  min_tls_version = "TLS1_0"
}`},
		why:    "Credentials and data then cross the network where others can read them.",
		remedy: "require TLS 1.2 or later",
	}
	imdsV1 = check{
		name: "imds-v1", cwe: 306,
		others: "CKV_AWS_79 CKV_GCP_67 AVD-AWS-0028 AWS-0028 aws-ec2-enforce-http-token-imds AVD-AWS-0130 AWS-0130 " +
			"aws-ec2-enforce-launch-config-http-token-imds AVD-GCP-0048 GCP-0048 " +
			"google-gke-metadata-endpoints-disabled",
		summary: "A machine's metadata service answers without a session token",
		example: example{"main.tf", `
resource "aws_instance" "main" {
  metadata_options { http_tokens = "optional" }
}`},
		why:    "Any flaw that makes the machine fetch an address then gives away its cloud credentials.",
		remedy: "set `http_tokens = \"required\"`, or switch Google's legacy endpoints off",
	}
	openCluster = check{
		name: "open-cluster", cwe: 284,
		others: "CKV_AWS_38 CKV_AWS_39 CKV_AZURE_5 CKV_AZURE_6 CKV_GCP_7 CKV_GCP_13 CKV_GCP_18 " +
			"AVD-AWS-0040 AWS-0040 aws-eks-no-public-cluster-access AVD-AWS-0041 AWS-0041 " +
			"aws-eks-no-public-cluster-access-to-cidr AVD-AZU-0042 AZU-0042 azure-container-use-rbac-permissions " +
			"AVD-GCP-0062 GCP-0062 google-gke-use-rbac-permissions AVD-GCP-0053 GCP-0053 " +
			"google-gke-no-public-control-plane",
		summary: "A Kubernetes cluster's API is open to the world, or does without RBAC",
		example: example{"main.tf", `
resource "aws_eks_cluster" "main" {
  vpc_config { endpoint_public_access = true }
}`},
		why:    "One leaked token is then enough to control the cluster from anywhere.",
		remedy: "keep RBAC on, and allow only your own addresses",
	}
	protectionRemoved = check{
		name: "protection-removed", cwe: 693,
		others: "CKV_AWS_53 CKV_AWS_54 CKV_AWS_55 CKV_AWS_56 CKV2_AWS_6 CKV_AWS_139 CKV_AWS_150 CKV_AWS_293 " +
			"CKV_AZURE_110 " +
			"CKV_GCP_82 CKV_GCP_114 AVD-AWS-0086 AWS-0086 aws-s3-block-public-acls AVD-AWS-0087 AWS-0087 " +
			"aws-s3-block-public-policy AVD-AWS-0091 AWS-0091 aws-s3-ignore-public-acls AVD-AWS-0093 AWS-0093 " +
			"aws-s3-no-public-buckets AVD-AWS-0177 AWS-0177",
		summary: "A resource loses its protection against deletion or public access",
		example: example{"main.tf", `
resource "aws_s3_bucket_public_access_block" "main" {
  block_public_acls       = false
  block_public_policy     = false
  ignore_public_acls      = false
  restrict_public_buckets = false
}`},
		why: "The next `terraform apply` can destroy or expose the resource. It is reported if the change " +
			"removes such a setting or switches it off, or adds a public access block that blocks nothing.",
		remedy: "keep the protection, or remove it in a change of its own that says why",
	}
)
