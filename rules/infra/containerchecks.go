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
		example: example{"compose.yml", `
services:
  web:
    privileged: true`},
		why:    "It gets the host's devices and every capability, so whoever takes it over controls the host.",
		remedy: "grant only the capabilities and devices that it needs",
	}
	runtimeSocket = check{
		name: "runtime-socket", cwe: 250, others: "CKV_K8S_27 KSV006 KSV-0006 AVD-KSV-0006",
		summary: "A container gets the socket of Docker or another runtime",
		example: example{"compose.yml", `
services:
  web:
    volumes: [/var/run/docker.sock:/var/run/docker.sock]`},
		why: "With the socket, the container can start a privileged container and take over the host. Mounting " +
			"it read-only does not prevent that.",
		remedy: "put a proxy in between that allows only the calls that are needed, or build without a daemon",
	}
	hostPath = check{
		name: "host-path", cwe: 668, others: "KSV023 KSV-0023 AVD-KSV-0023 KSV121 KSV-0121 AVD-KSV-0121",
		summary: "A container mounts the host's root or one of its system folders",
		example: example{"compose.yml", `
services:
  web:
    volumes: [/etc:/host/etc]`},
		why:    "The host's keys, processes and settings are then within its reach.",
		remedy: "mount only the file or folder that it needs",
	}
	hostNamespace = check{
		name: "host-namespace", cwe: 653,
		others: "CKV_K8S_17 CKV_K8S_18 CKV_K8S_19 CKV_K8S_1 CKV_K8S_3 CKV_K8S_4 CKV_AWS_335 KSV008 KSV009 KSV010 " +
			"KSV-0008 KSV-0009 KSV-0010 AVD-KSV-0008 AVD-KSV-0009 AVD-KSV-0010",
		summary: "A container shares the host's processes, memory, users or network",
		example: example{"compose.yml", `
services:
  web:
    pid: host`},
		why:    "It can then watch other workloads, and reach what listens only on the host.",
		remedy: "leave the container its own namespace, and publish the ports that it needs",
	}
	capability = check{
		name: "capability", cwe: 250,
		others:  "CKV_K8S_39 CKV_K8S_25 CKV_K8S_24 KSV005 KSV-0005 AVD-KSV-0005 KSV022 KSV-0022 AVD-KSV-0022",
		summary: "A container gets a capability that leads out of it",
		example: example{"compose.yml", `
services:
  web:
    cap_add: [SYS_ADMIN]`},
		why: "With ALL, SYS_ADMIN, SYS_MODULE, SYS_PTRACE, SYS_RAWIO or DAC_READ_SEARCH, a process has known " +
			"ways to break out to the host.",
		remedy: "grant a narrower capability",
	}
	unconfined = check{
		name: "unconfined", cwe: 693,
		others:  "CKV_K8S_31 KSV002 KSV-0002 AVD-KSV-0002 KSV027 KSV-0027 AVD-KSV-0027 KSV104 KSV-0104 AVD-KSV-0104",
		summary: "A container runs without seccomp, AppArmor, SELinux or the masking of /proc",
		example: example{"compose.yml", `
services:
  web:
    security_opt: [seccomp=unconfined]`},
		why:    "Those filters stop most attacks on the kernel from inside a container.",
		remedy: "use the runtime's default profile, or one that adds what the program needs",
	}
	privilegeEscalation = check{
		name: "privilege-escalation", cwe: 269, others: "CKV_K8S_20 CKV_K8S_5 KSV001 KSV-0001 AVD-KSV-0001",
		summary: "A container is expressly allowed to gain privileges",
		example: example{"values.yaml", `
securityContext:
  allowPrivilegeEscalation: true`},
		why:    "A setuid program in the image can then turn its user into root.",
		remedy: "set `allowPrivilegeEscalation: false`, or `no-new-privileges:true`",
	}
	exposedDatastore = check{
		name: "exposed-datastore", cwe: 306,
		summary: "A database is published on every interface with its authentication switched off",
		example: example{"compose.yml", `
services:
  db:
    environment: [POSTGRES_HOST_AUTH_METHOD=trust]
    ports: ["5432:5432"]`},
		why:    "Docker's published ports bypass the host's firewall, and scanners soon find an open database.",
		remedy: "set a password, or publish the port as 127.0.0.1:PORT:PORT",
	}
	rbacWildcard = check{
		name: "rbac-wildcard", cwe: 269,
		others: "CKV_K8S_49 CKV_K8S_157 CKV_K8S_158 KSV044 KSV045 KSV046 KSV-0044 KSV-0045 KSV-0046 " +
			"AVD-KSV-0044 AVD-KSV-0045 AVD-KSV-0046",
		summary: "A role allows everything, or can grant itself more",
		example: example{"role.yaml", `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]`},
		why: "A wildcard over Kubernetes' own resources includes secrets and workloads. The verbs `escalate`, " +
			"`bind` and `impersonate` let the holder gain any other right. A wildcard within an operator's own API " +
			"group is not reported.",
		remedy: "list the resources and verbs that are needed",
	}
	clusterAdmin = check{
		name: "cluster-admin", cwe: 269, others: "KSV111 KSV-0111 AVD-KSV-0111 KSV122 KSV-0122 AVD-KSV-0122",
		summary: "A binding grants cluster-admin, or grants a role to anonymous users",
		example: example{"binding.yaml", `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
roleRef: {name: cluster-admin}`},
		why:    "One stolen token then controls the cluster. Anonymous users do not even need a token.",
		remedy: "bind a role with the rights that are needed to a named account",
	}
)
