import { lacks } from '../programs';
import { installN8n, installPackage } from './install';

export default function setup() {
	if (lacks('node')) return;
	installN8n();
	installPackage();
}
