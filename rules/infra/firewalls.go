package infra

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/rule"
)

// guardedPort is one that should never face the internet. A common one counts even inside a wide range.
type guardedPort struct {
	number  int
	service string
	common  bool
}

var guardedPorts = []guardedPort{
	{22, "SSH", true}, {3389, "remote desktop", true}, {3306, "MySQL", true}, {5432, "PostgreSQL", true},
	{21, "FTP", true}, {20, "FTP", true}, {23, "Telnet", true}, {135, "RPC", true}, {139, "NetBIOS", true},
	{445, "SMB", true}, {1433, "SQL Server", false}, {1434, "SQL Server", false}, {2383, "SQL Server", false},
	{1521, "Oracle", false}, {2049, "NFS", false}, {2181, "ZooKeeper", false}, {2375, "Docker", false},
	{2376, "Docker", false}, {2379, "etcd", false}, {2380, "etcd", false}, {5439, "Redshift", false},
	{5900, "VNC", false}, {5984, "CouchDB", false}, {5985, "WinRM", false}, {5986, "WinRM", false},
	{6379, "Redis", false}, {9042, "Cassandra", false}, {9200, "Elasticsearch", false}, {9300, "Elasticsearch", false},
	{10250, "the kubelet", false}, {11211, "Memcached", false}, {26257, "CockroachDB", false},
	{27017, "MongoDB", false},
}

const allPorts = "0-65535"

// ingress is one rule of any cloud's firewall. Each of its ports is a number or a range.
type ingress struct {
	sources  []*data.Node
	protocol string
	ports    []string
}

func (s *subject) inspectFirewall(r resource) {
	for _, each := range ingressOf(r) {
		source := firstOf(each.sources, world+" * 0.0.0.0 /0 Internet Any")
		if source == nil || oneOf(each.protocol, "icmp icmpv6 1 58 esp 50 ah 51") {
			continue
		}
		for _, ports := range each.ports {
			if exposed := describePorts(ports, oneOf(each.protocol, "udp 17")); exposed != "" {
				s.add(&openPort, rule.Finding{Span: source.Entry(), Key: r.kind + ports,
					Message: exposed + " open to the world"})
				break
			}
		}
	}
}

func describePorts(ports string, isUDP bool) string {
	first, last, isRange := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(ports, "*", allPorts), " ", ""), "-")
	if !isRange {
		last = first
	}
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	const wideRange, highestPort = 1000, 65535
	if fromErr != nil || toErr != nil {
		return ""
	} else if from <= 1 && to >= highestPort {
		return "every port is"
	}
	for _, port := range guardedPorts {
		if isUDP && !oneOf(port.service, "NetBIOS NFS Memcached") {
			continue
		} else if from <= port.number && port.number <= to && (port.common || to-from < wideRange) {
			return fmt.Sprintf("port %d, for %s, is", port.number, port.service)
		}
	}
	return ""
}

func ingressOf(r resource) (rules []ingress) {
	switch {
	case r.is("aws_security_group aws_default_security_group"):
		return awsIngress(r.All("ingress")...)
	case r.is("aws_vpc_security_group_ingress_rule") || r.is("aws_security_group_rule") && r.Text("type") == "ingress":
		return awsIngress(r.Node)
	case r.is("module"):
		return awsIngress(r.All("ingress_with_cidr_blocks")...)
	case r.is("aws_lightsail_instance_public_ports"):
		return awsIngress(r.All("port_info")...)
	case r.is("aws_db_security_group aws_redshift_security_group"):
		return []ingress{{sources: r.All("ingress", "cidr"), ports: []string{allPorts}}}
	case r.is("aws_network_acl aws_default_network_acl"):
		return aclIngress(r.All("ingress"))
	case r.is("aws_network_acl_rule") && !r.At("egress").IsTrue():
		return aclIngress(r.Items())
	case r.is("azurerm_network_security_group azurerm_network_security_rule"):
		for _, each := range append(r.All("security_rule"), r.Node) {
			if oneOf(each.Text("direction"), "Inbound") && oneOf(each.Text("access"), "Allow") {
				ports := append(each.Texts("destination_port_range"), each.Texts("destination_port_ranges")...)
				rules = append(rules, ingress{
					append(each.All("source_address_prefix"), each.All("source_address_prefixes")...),
					each.Text("protocol"),
					strings.Split(strings.Join(ports, ","), ","),
				})
			}
		}
	case r.is("google_compute_firewall") && r.Text("direction") != "EGRESS" && !r.At("disabled").IsTrue():
		return googleIngress(r.All("source_ranges"), r.All("allow"))
	case r.is("google_compute_*firewall_policy_rule") && r.Text("direction") == "INGRESS" &&
		r.Text("action") == "allow":
		return googleIngress(r.All("match", "src_ip_ranges"), r.All("match", "layer4_configs"))
	}
	return rules
}

func awsIngress(bodies ...*data.Node) (rules []ingress) {
	for _, body := range bodies {
		each := ingress{
			protocol: cmp.Or(body.Text("protocol"), body.Text("ip_protocol")),
			ports:    []string{body.Text("from_port") + "-" + body.Text("to_port")},
		}
		const sourceKeys = "cidr_blocks ipv6_cidr_blocks cidr_ipv4 cidr_ipv6 cidr_block ipv6_cidr_block cidrs"
		for key := range strings.FieldsSeq(sourceKeys) {
			each.sources = append(each.sources, body.All(key)...)
		}
		if oneOf(each.protocol, "-1 all") {
			each.ports = []string{allPorts}
		}
		rules = append(rules, each)
	}
	return rules
}

// aclIngress leaves out wide ranges: a network ACL keeps no state, so it must let the answers to all requests in.
func aclIngress(bodies []*data.Node) []ingress {
	return awsIngress(slices.DeleteFunc(bodies, func(body *data.Node) bool {
		return !oneOf(cmp.Or(body.Text("action"), body.Text("rule_action")), "allow") ||
			oneOf(body.Text("protocol"), "-1 all") || len(body.Text("to_port")) > len(body.Text("from_port"))
	})...)
}

func googleIngress(sources, allowed []*data.Node) (rules []ingress) {
	for _, each := range allowed {
		protocol, ports := cmp.Or(each.Text("protocol"), each.Text("ip_protocol")), each.Texts("ports")
		if each.At("ports") == nil && oneOf(protocol, "tcp udp all") {
			ports = []string{allPorts}
		}
		rules = append(rules, ingress{sources, protocol, ports})
	}
	return rules
}
