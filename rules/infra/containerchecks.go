package infra

var containerChecks = []*check{
	&privileged, &runtimeSocket, &hostPath, &hostNamespace, &capability, &unconfined, &privilegeEscalation,
	&exposedDatastore, &rbacWildcard, &clusterAdmin,
}

var (
	privileged = check{
		name: "privileged", cwe: 250,
		others:  "CKV_K8S_16 CKV_K8S_2 CKV_AWS_210 CKV_AWS_334 KSV017 KSV-0017 AVD-KSV-0017",
		summary: "A container is privileged",
		why:     "It has the host's devices and every capability, so whoever takes it over has the host.",
		remedy:  "grant only the capabilities and devices that it needs",
	}
	runtimeSocket = check{
		name: "runtime-socket", cwe: 250, others: "CKV_K8S_27 KSV006 KSV-0006 AVD-KSV-0006",
		summary: "A container gets the socket of Docker or another runtime",
		why:     "Through it the container can start a privileged one. Mounting the socket read-only changes nothing.",
		remedy:  "put a proxy in between that allows only the calls that are needed, or build without a daemon",
	}
	hostPath = check{
		name: "host-path", cwe: 668, others: "KSV023 KSV-0023 AVD-KSV-0023 KSV121 KSV-0121 AVD-KSV-0121",
		summary: "A container mounts the host's root or one of its system folders",
		why:     "The host's keys, processes and settings are then within its reach.",
		remedy:  "mount only the file or folder that it needs",
	}
	hostNamespace = check{
		name: "host-namespace", cwe: 653,
		others: "CKV_K8S_17 CKV_K8S_18 CKV_K8S_19 CKV_K8S_1 CKV_K8S_3 CKV_K8S_4 CKV_AWS_335 KSV008 KSV009 KSV010 " +
			"KSV-0008 KSV-0009 KSV-0010 AVD-KSV-0008 AVD-KSV-0009 AVD-KSV-0010",
		summary: "A container shares the host's processes, memory, users or network",
		why:     "It can then watch other workloads, and reach what listens only on the host.",
		remedy:  "leave the container its own namespace, and publish the ports that it needs",
	}
	capability = check{
		name: "capability", cwe: 250,
		others:  "CKV_K8S_39 CKV_K8S_25 CKV_K8S_24 KSV005 KSV-0005 AVD-KSV-0005 KSV022 KSV-0022 AVD-KSV-0022",
		summary: "A container gets a capability that leads out of it",
		why: "ALL, SYS_ADMIN, SYS_MODULE, SYS_PTRACE, SYS_RAWIO and DAC_READ_SEARCH each have known ways to the " +
			"host.",
		remedy: "grant a narrower capability",
	}
	unconfined = check{
		name: "unconfined", cwe: 693,
		others:  "CKV_K8S_31 KSV002 KSV-0002 AVD-KSV-0002 KSV027 KSV-0027 AVD-KSV-0027 KSV104 KSV-0104 AVD-KSV-0104",
		summary: "A container runs without seccomp, AppArmor, SELinux or the masking of /proc",
		why:     "Those filters stop most attacks on the kernel from inside a container.",
		remedy:  "use the runtime's default profile, or one that adds what the program needs",
	}
	privilegeEscalation = check{
		name: "privilege-escalation", cwe: 269, others: "CKV_K8S_20 CKV_K8S_5 KSV001 KSV-0001 AVD-KSV-0001",
		summary: "A container is expressly allowed to gain privileges",
		why:     "A setuid program in the image can then turn its user into root.",
		remedy:  "set `allowPrivilegeEscalation: false`, or `no-new-privileges:true`",
	}
	exposedDatastore = check{
		name: "exposed-datastore", cwe: 306,
		summary: "A database is published on every interface with its authentication switched off",
		why:     "Docker's published ports pass the host's firewall, and scanners find an open database within hours.",
		remedy:  "set a password, or publish the port as 127.0.0.1:PORT:PORT",
	}
	rbacWildcard = check{
		name: "rbac-wildcard", cwe: 269,
		others: "CKV_K8S_49 CKV_K8S_157 CKV_K8S_158 KSV044 KSV045 KSV046 KSV-0044 KSV-0045 KSV-0046 " +
			"AVD-KSV-0044 AVD-KSV-0045 AVD-KSV-0046",
		summary: "A role allows everything, or can grant itself more",
		why: "A wildcard over Kubernetes' own resources takes in secrets and workloads, and `escalate`, `bind` and " +
			"`impersonate` lead to any other right. A wildcard within an operator's own API group is left alone.",
		remedy: "list the resources and verbs that are needed",
	}
	clusterAdmin = check{
		name: "cluster-admin", cwe: 269, others: "KSV111 KSV-0111 AVD-KSV-0111 KSV122 KSV-0122 AVD-KSV-0122",
		summary: "A binding grants cluster-admin, or grants a role to anonymous users",
		why:     "One stolen token, or none at all, then controls the cluster.",
		remedy:  "bind a role with the rights that are needed to a named account",
	}
)
