package kmetal

import (
	"slices"
	"strings"
)

// alwaysBlockFirst are the provisioners for which no parameter changes CDI's choice.
var alwaysBlockFirst = []string{
	"kubernetes.io/rbd", "linstor.csi.linbit.com", "csi.hpe.com", "hspc.csi.hitachi.com", "block.csi.ibm.com",
	"vpc.block.csi.ibm.io", "cinder.csi.openstack.org", "csi.ovirt.org", "topolvm.io", "topolvm.cybozu.com",
	"kubesan.gitlab.io", "blockvolume.csi.oraclecloud.com", "pd.csi.storage.gke.io", "kubernetes.io/gce-pd",
}

// prefersBlock reports whether CDI lists several combinations for a class, with Block first.
// It follows CDI's pkg/storagecapabilities, which is why only some values match in any letter case.
func (s StorageClass) prefersBlock() bool {
	fsType, protocol := strings.ToLower(s.Parameters["csi.storage.k8s.io/fstype"]), s.Parameters["protocol"]
	switch s.Provisioner {
	case "csi-powerstore.dellemc.com", "csi-powermax.dellemc.com", "csi-vxflexos.dellemc.com":
		return fsType != "nfs"
	case "csi.vsphere.vmware.com":
		return !strings.Contains(fsType, "nfs")
	case "csi-unity.dellemc.com":
		return !strings.EqualFold(protocol, "nfs")
	case "csi.huawei.com":
		return protocol != "nfs"
	case "pxd.portworx.com":
		if backend, ok := s.Parameters["backend"]; ok {
			return backend != "pure_fa_file"
		}
		fallthrough
	case "kubernetes.io/portworx-volume":
		options := strings.Split(s.Parameters["sharedv4_mount_options"], ",")
		return !slices.Contains(options, "vers=3.0") || !slices.Contains(options, "nolock")
	case "csi.san.synology.com":
		return protocol == "iscsi" || protocol == ""
	case "infinibox-csi-driver":
		return slices.Contains([]string{"iscsi", "fc", "nvme"}, s.Parameters["storage_protocol"])
	case "driver.longhorn.io":
		return s.Parameters["migratable"] == "true"
	case "ebs.csi.aws.com":
		return s.Parameters["type"] == "io2"
	}
	// Rook and OpenShift put their namespace before Ceph's name.
	return slices.Contains(alwaysBlockFirst, s.Provisioner) || strings.HasSuffix("."+s.Provisioner, ".rbd.csi.ceph.com")
}
